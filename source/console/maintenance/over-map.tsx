import type {ReactNode} from 'react';
import type {MapView} from '../map/view.tsx';
import type {Overlay, Scene} from '../shell/scene.ts';
import type {Listing} from '../tables/listing.ts';
import {ListView} from '../tables/view.tsx';
import type {Size} from '../text/line.ts';

/** A list under the map, which it colours. */
export class MapListView<Item> extends ListView<Item> {
	constructor(
		listing: Listing<Item>,
		private readonly map: MapView,
		private readonly overlayFor: (item: Item | undefined) => Overlay,
	) {
		super(listing, true);
	}

	override render(scene: Scene, {width, height}: Size): ReactNode {
		const mapHeight = Math.floor(height * 0.42);
		this.map.selected = this.target(scene).node?.name ?? this.map.selected;
		return (
			<>
				{mapHeight >= 4 &&
					this.map.render(
						{...scene, overlay: scene.overlay ?? this.overlayFor(this.selected(scene))},
						{width, height: mapHeight},
					)}
				{super.render(scene, {width, height: mapHeight >= 4 ? height - mapHeight : height})}
			</>
		);
	}
}
